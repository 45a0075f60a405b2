"""The card table in a browser. The server draws every page, so the browser holds only what is shown."""
