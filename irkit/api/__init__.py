"""The functions that `import irkit` offers."""
