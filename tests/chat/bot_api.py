"""A local server that behaves as Telegram documents its Bot API, and notes each breach of its limits."""

import itertools
import re
import threading
import time
from collections import defaultdict
from contextlib import contextmanager

from tests.agents.model_server import scripted_server

TOKEN = "123456:ABC-secret_token"


def refusal(code, description, **parameters):
    extra = {"parameters": parameters} if parameters else {}
    return code, {"ok": False, "error_code": code, "description": description} | extra


class BotApiServer:
    def __init__(self):
        self.pending, self.sent, self.attempts = [], defaultdict(list), defaultdict(list)
        self.blocked, self.floods, self.breaches, self.answered = set(), {}, [], []
        self.webhook, self.conflicts, self.poller = None, 0, None
        self.update_ids, self.message_ids = itertools.count(5_000), itertools.count(1)
        self.changed = threading.Condition()

    def respond(self, request, body):
        _, token, method = request.path.split("/")
        if token != f"bot{TOKEN}":
            return refusal(401, "Unauthorized")
        with self.changed:
            result = getattr(self, method)(**body)
        return result if isinstance(result, tuple) else (200, {"ok": True, "result": result})

    def getMe(self):
        return {"id": 123456, "is_bot": True, "first_name": "Hunch", "username": "hunch_bot"}

    def setWebhook(self, url, secret_token, allowed_updates):
        if not (url.startswith("https://") and re.fullmatch(r"[\w-]{1,256}", secret_token)):
            return self.breach("bad webhook")
        self.webhook = url, secret_token
        return True

    def deleteWebhook(self):
        self.webhook = None
        return True

    def getUpdates(self, offset, limit, timeout, allowed_updates):
        """An offset confirms all below it. A new poll ends the one before with a conflict."""
        self.pending = [each for each in self.pending if each["update_id"] >= offset]
        self.poller = me = object()
        self.changed.notify_all()
        self.changed.wait_for(lambda: self.pending or self.poller is not me, timeout)
        if self.webhook or self.poller is not me:
            self.conflicts += 1
            return refusal(409, "Conflict: terminated by other getUpdates request")
        return self.pending[:limit]

    def sendMessage(self, chat_id, text, link_preview_options, reply_markup=None, **unexpected):
        self.attempts[chat_id].append(time.monotonic())
        if chat_id in self.blocked:
            return refusal(403, "Forbidden: bot was blocked by the user")
        if wait_s := self.floods.pop(chat_id, 0):
            return refusal(429, f"Too Many Requests: retry after {wait_s}", retry_after=wait_s)
        rows = reply_markup["inline_keyboard"] if reply_markup else []
        buttons = {button["text"]: button["callback_data"] for row in rows for button in row}
        if unexpected or not 0 < len(text.encode("utf-16-le")) <= 2 * 4096:
            return self.breach(f"bad message: {unexpected}")
        if not all(0 < len(data.encode()) <= 64 for data in buttons.values()):
            return self.breach("BUTTON_DATA_INVALID")
        message = {"message_id": next(self.message_ids), "chat": {"id": chat_id, "type": "private"}}
        self.sent[chat_id].append(message | {"text": text, "buttons": buttons})
        return message

    def answerCallbackQuery(self, callback_query_id):
        self.answered.append(callback_query_id)
        return True

    def breach(self, what):
        self.breaches.append(what)
        return refusal(400, f"Bad Request: {what}")

    def deliver(self, **content):
        """With a webhook set, the update is for the test to post."""
        with self.changed:
            update = {"update_id": next(self.update_ids)} | content
            if not self.webhook:
                self.pending.append(update)
            self.changed.notify_all()
        return update

    def type(self, chat_id, text, chat_type="private"):
        chat, sender = {"id": chat_id, "type": chat_type}, {"id": chat_id, "language_code": "en"}
        message = {"message_id": next(self.message_ids), "chat": chat, "from": sender}
        return self.deliver(message=message | ({"sticker": {}} if text is None else {"text": text}))

    def press(self, message, label):
        press = {"id": f"press{next(self.message_ids)}", "from": message["chat"], "message": message}
        return self.deliver(callback_query=press | {"data": message["buttons"][label]})


@contextmanager
def running_bot_api():
    server = BotApiServer()
    with scripted_server(server.respond) as server.url:
        yield server
