"""Names that `speclint` exports."""

__all__: list[str] = []
