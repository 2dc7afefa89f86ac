"""A view or events in; a picture or text out."""
