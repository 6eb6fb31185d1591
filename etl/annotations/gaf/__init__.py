"""Annotation files: GAF of every era, and GPAD with its GPI."""

from .header import header_date

__all__ = ["header_date"]
