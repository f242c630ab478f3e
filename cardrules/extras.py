from .errors import require_extra as require

__all__ = ["require"]
