"""Charts with intervals, and the page that holds them."""
