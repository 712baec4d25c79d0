"""How well coders agree, one module a family of statistics."""
