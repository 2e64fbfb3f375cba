"""irkit's notebook views. Each is a module with its `.js` and `.css` beside it."""
