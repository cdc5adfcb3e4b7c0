"""The convolutional network on vital signs, its saliency, and the supermodel that uses it."""
