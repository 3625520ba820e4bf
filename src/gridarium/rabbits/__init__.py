"""An ecosystem: grass, rabbits that breed in pairs, and foxes that hunt them."""
