"""Values as people type them, and what to say when one is wrong."""
