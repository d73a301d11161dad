"""Taking part by chat. The conversation is written once, and a transport only carries its messages."""
