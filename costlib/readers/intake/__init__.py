"""What every reader shares: containers, encodings, headers, numbers and dates as people save them."""
