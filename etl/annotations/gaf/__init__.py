"""GAF of every era. Every other annotation format is rewritten as GAF, and read here too."""

from .header import header_date

__all__ = ["header_date"]
