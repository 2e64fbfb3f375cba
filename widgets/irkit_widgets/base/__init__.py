"""What the views share: the widget and its frame, rows, and the pane that shows them."""
