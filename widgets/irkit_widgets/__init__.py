"""irkit's notebook views. Each is a folder, with its `.py`, `.js` and `.css`."""
