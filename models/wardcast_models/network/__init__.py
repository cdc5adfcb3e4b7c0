"""The convolutional network on vital signs, its saliency, and the supermodel that takes its score."""
