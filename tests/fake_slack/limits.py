"""Block Kit's limits. Each check raises `Invalid`."""

import re


class Invalid(Exception):
    pass


def require(condition, complaint):
    if not condition:
        raise Invalid(complaint)


def length(text):
    return len(text.encode("utf-16-le")) // 2


def only_keys(thing, allowed):
    unknown = set(thing) - {"type", *allowed.split()}
    require(not unknown, f"unknown keys {unknown} in {thing['type']}")


def check_text(text, limit, plain=False):
    require(text["type"] in (["plain_text"] if plain else ["plain_text", "mrkdwn"]), "text type")
    only_keys(text, "text emoji" if text["type"] == "plain_text" else "text verbatim")
    require(length(text["text"].strip()) > 0, "empty text")
    require(length(text["text"]) <= limit, f"text over {limit}")
    if text["type"] == "mrkdwn":
        require(text.get("verbatim"), "Slack would link a bare @name in this text")
        check_escaped(text["text"])


def check_escaped(text):
    bare = re.sub(
        r"<[@#][A-Z0-9]+>|<http[^\s<>]+>|<!date\^\d+\^\{time\}\|[\d:]+>|&(amp|lt|gt);|^> ",
        "",
        text,
        flags=re.MULTILINE,
    )
    require(not set(bare) & set("<>&"), f"unescaped text: {text[:200]!r}")
    for code in re.findall(r"`[^`]*`", text):
        require("<@" not in code, "a mention inside code")


_ELEMENT_KEYS = {
    "button": "text value style",
    "multi_users_select": "max_selected_items placeholder initial_users",
    "number_input": "is_decimal_allowed min_value max_value initial_value",
    "plain_text_input": "max_length initial_value placeholder",
    "users_select": "placeholder",
    "overflow": "options",
    "static_select": "options placeholder initial_option",
    "multi_static_select": "options placeholder initial_options max_selected_items",
    "datepicker": "placeholder initial_date",
    "checkboxes": "options initial_options",
}
_MOST_OPTIONS = {"checkboxes": 10, "overflow": 5, "static_select": 100, "multi_static_select": 100}


def check_element(element):
    only_keys(element, "action_id " + _ELEMENT_KEYS[element["type"]])
    require(len(element["action_id"]) <= 255, "action_id over 255")
    if element["type"] == "button":
        check_text(element["text"], 75, plain=True)
        require(length(element["value"]) <= 2000, "button value over 2000")
        require(element.get("style") in (None, "primary", "danger"), "button style")
    if "placeholder" in element:
        check_text(element["placeholder"], 150, plain=True)
    if most := _MOST_OPTIONS.get(element["type"]):
        initial = element.get("initial_options", [element.get("initial_option")])
        require(initial, "empty initial_options")
        require(all(one in [None, *element["options"]] for one in initial), "no such option")
        values = [option["value"] for option in element["options"]]
        require(1 <= len(set(values)) == len(values) <= most, "option count, or a repeated value")
        for option in element["options"]:
            check_text(option["text"], 75, plain=True)
            require(length(option["value"]) <= 150, "option value over 150")


def check_block(block):
    match block["type"]:
        case "section":
            only_keys(block, "block_id text accessory expand")
            require(block.get("expand") or block["text"]["text"].count("\n") < 5, "it would fold")
            check_text(block["text"], 3000)
            if "accessory" in block:
                check_element(block["accessory"])
        case "header":
            only_keys(block, "block_id text")
            check_text(block["text"], 150, plain=True)
        case "context":
            only_keys(block, "block_id elements")
            require(1 <= len(block["elements"]) <= 10, "context elements")
            for element in block["elements"]:
                check_text(element, 3000)
        case "actions":
            only_keys(block, "block_id elements")
            ids = [element["action_id"] for element in block["elements"]]
            require(1 <= len(ids) <= 25, "actions elements")
            require(len(set(ids)) == len(ids), "repeated action_id")
            for element in block["elements"]:
                check_element(element)
        case "input":
            only_keys(block, "block_id label optional element hint")
            if "hint" in block:
                check_text(block["hint"], 2000, plain=True)
            check_text(block["label"], 2000, plain=True)
            check_element(block["element"])
        case other:
            raise Invalid(f"unknown block type {other}")


def check_blocks(blocks, most):
    require(1 <= len(blocks) <= most, f"{len(blocks)} blocks")
    ids = [block["block_id"] for block in blocks if "block_id" in block]
    require(len(set(ids)) == len(ids), "repeated block_id")
    for block in blocks:
        check_block(block)


def check_message(message, is_sent=True):
    require(message.get("text", "").strip(), "no text to fall back on")
    require(length(message["text"]) <= 4000, "fallback text over 4000")
    check_escaped(message["text"])
    previews = message.get("unfurl_links", True) or message.get("unfurl_media", True)
    require(not (is_sent and previews and "<http" in str(message)), "Slack would fetch the link")
    if "blocks" in message:
        check_blocks(message["blocks"], 50)


def check_view(view):
    check_blocks(view["blocks"], 100)
    require(len(view.get("private_metadata", "")) <= 3000, "private_metadata over 3000")
    if view["type"] == "modal":
        check_text(view["title"], 24, plain=True)
        has_inputs = any(block["type"] == "input" for block in view["blocks"])
        require("submit" in view or not has_inputs, "a form with inputs needs submit")
