"""Tables, figures and documents, made from the layers below."""
