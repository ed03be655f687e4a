"""An audit as Markdown, JSON or SARIF."""
