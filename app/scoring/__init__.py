"""Segmenting and pre-scoring, which workers do."""
