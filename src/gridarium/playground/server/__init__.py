"""The network's side of the playground. All of its asynchronous code is here."""
