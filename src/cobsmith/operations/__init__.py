"""What a user asks for, composed from the layers below. One module an operation."""
