import re
from collections import defaultdict

import pytest

from hunchwork_gateway.language import LANGUAGES, SOURCE
from scripts.translations import AREAS, shipped, wanted

PLACEHOLDER = re.compile(r"%\(\w+\)s|\{[^{}]*\}|</?\w+[^>]*>|%%|%")


def forms(text):
    return [text] if isinstance(text, str) else list(text)


@pytest.mark.parametrize("language", sorted(set(LANGUAGES) - {SOURCE}))
@pytest.mark.parametrize("area", AREAS)
def test_every_message_is_translated_and_none_is_stale(area, language):
    messages = [message for message in shipped(area, language) if message.id]
    in_source = {message.id for message in wanted(area, language) if message.id}
    assert {message.id for message in messages} == in_source, f"run scripts/translations.py {area}"
    assert [each.id for each in messages if each.fuzzy or not all(forms(each.string))] == []
    for message in messages:
        source, translated = forms(message.id)[-1], forms(message.string)[-1]
        assert sorted(PLACEHOLDER.findall(translated)) == sorted(PLACEHOLDER.findall(source)), source


@pytest.mark.parametrize("language", sorted(set(LANGUAGES) - {SOURCE}))
def test_areas_that_share_a_message_translate_it_alike(language):
    """The catalogues are merged, so only one of two translations would ever be shown."""
    translations = defaultdict(set)
    for area in AREAS:
        for message in shipped(area, language):
            translations[message.id].add(message.string)
    assert {source: found for source, found in translations.items() if source and len(found) > 1} == {}
