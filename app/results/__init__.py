"""Human and predicted figures, side by side."""
