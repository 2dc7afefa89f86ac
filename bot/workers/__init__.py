"""The worker processes that run rules, drawing and imports, and the queues in front of them."""
