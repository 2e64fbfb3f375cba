"""Assembly to fold, search and follow names in."""

from irkit_widgets.listing.view import ListingView

__all__ = ["ListingView"]
