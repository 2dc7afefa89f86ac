"""Drawing tools that know nothing of views: colours, text, smooth shapes and their caches."""
