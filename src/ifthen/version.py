"""The release, for the modules that record it."""

__version__ = "0.2.0"
