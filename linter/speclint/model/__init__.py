"""Plain typed data: what readers produce, rules consume and reports print."""
