"""Reading problems in Chinese."""
