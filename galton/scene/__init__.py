"""What is happening on the board and the page. It advances by `dt`, and knows no input and no pixels."""
