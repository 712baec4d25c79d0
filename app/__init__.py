"""Recount: code interview transcripts, pre-score them and export the results."""

import os

# onnxruntime reports its use to its maker unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
