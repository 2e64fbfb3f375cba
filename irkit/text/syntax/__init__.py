"""What serves both the parser and the printer: syntax strings, and the forms that ops share."""
