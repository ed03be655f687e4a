"""The ways in which a skill speaks of writing files, and of asking first."""

from speclint_rules.studio._wording import NOT, phrase

_WRITE = r"(?:write|overwrite|save|create|update|edit|modify|append|delete|remove|rename|replace)"
_WRITING = r"(?:writ\w+|overwrit\w+|sav\w+|creat\w+|updat\w+|edit\w*|modif\w+|chang\w+|appl\w+)"
# What stands before a verb that is an order.
_ORDER = r"(?:^(?:#+ )?|(?<=[,:;—→] )|(?:then|and|also|will|must|should|may|may I|to|now|only) )"
_PATH = r"`[^` ]*(?:/|\.\w)[^`]*`|[\w/-]+\.(?:md|json|ya?ml|txt|csv|toml)"
_FILE = rf"files?|disk|folder|directory|in place|changeset|{_PATH}"
_APPROVAL = r"(?:approv\w+|permission|consent|confirm\w*|sign-off|go-ahead|authori[sz]\w+)"
_ASKING = rf"(?:{_APPROVAL}|ask\w*)"
_AROUND_WRITING = r"(?:before|after) (?:any |each )?(?:writing|writes?|saving|editing)"
# "Think before writing it" may be mere advice. Beside a request for leave, it is a step.
_NO_OBJECT = r"(?=[,.:;]|$| (?:it|them|any\w*)\b)"

WRITES = phrase(
    rf"(?:{_ORDER}{_WRITE}|writes|saves|creates|updates|edits)\b.{{0,90}}?(?<!\w)(?:{_FILE})",
    rf"may I {_WRITE}",
    rf"{_AROUND_WRITING}(?= (?:to|the (?:report|plan|changes)|(?:any )?files?)\b| `)",
    rf"(?:{_ASKING}|show|present) … {_AROUND_WRITING}{_NO_OBJECT}",
    rf"{_AROUND_WRITING}{_NO_OBJECT} … (?:{_ASKING}|show|present)",
    r"(?:write|apply|make) (?:only |exactly )?the approved",
)
NAMES_PATH = phrase(_PATH)
MAY_WRITE = phrase(
    rf"{_ORDER}(?:overwrite|save|edit|modify|append|delete|rename|implement|refactor|commit)(?= )",
    rf"{_ORDER}(?:write|update) (?:the|a) (?:\w+ )?(?:report|plan|doc\w*|\w*log|index|config\w*)",
    rf"{_ORDER}(?:apply|make) … (?:fix(?:es)?|changes?|edits?|patch)",
    rf"{_AROUND_WRITING}{_NO_OBJECT}",
)
READ_ONLY = phrase(
    r"read[- ]only",
    rf"{NOT} (?:\w+,? ){{0,3}}{_WRITING} … (?:files?|anything|disk)",
    rf"{NOT} (?:\w+ )?(?:writes?|edits?|modif(?:y|ies))",
    rf"{_WRITING} (?:no (?:\w+ )?files?|nothing)",
    r"no files? (?:is|are|will be) \w+",
    r"makes? no changes",
)
ASKS = phrase(
    rf"may I {_WRITE}",
    r"may I (?:apply|proceed|make|add)",
    r"approv(?:al|e|es)|(?:once|if|when|after|until) (?:\w+ ){0,3}approved",
    r"(?:ask|get|obtain|request|wait for|user's|explicit|with|without|after) … "
    r"(?:permission|consent|confirmation|sign-off|go-ahead|yes)",
    r"(?:ask|confirm|check)\w* … (?:before|first|whether to)",
    r"user (?:to )?(?:confirms?|agrees?|accepts?)",
)
SKIPS_ASKING = phrase(rf"{_WRITING} … without (?:\w+ ){{0,3}}{_ASKING}")
ASKS_TOO_LATE = phrase(
    rf"after (?:writing|saving|editing) … {_ASKING}", rf"{_ASKING} … afterwards?"
)
ASKS_FIRST = phrase(
    rf"{_ASKING} … before (?:\w+ ){{0,3}}{_WRITING}",
    rf"before (?:\w+ ){{0,3}}{_WRITING} … (?:{_ASKING}|present|show)",
    rf"(?:after|once|until|only (?:on|with)) (?:\S+ ){{0,4}}{_APPROVAL}",
    rf"{NOT} … without (?:\w+ ){{0,3}}{_ASKING}",
)
ONE_UNIT = phrase(
    r"change[- ]?set",
    r"section[- ]by[- ]section|(?:each|every|per|one) section",
    r"(?:every|all|each) … (?:paths?|files?|edits?|changes?) … (?:together|at once)",
    r"(?:whole|complete|full|entire) (?:\w+ )?(?:draft|proposal|diff|set of \w+|list of \w+)",
)
WIDER_SCOPE = phrase(
    r"(?:new|another|other|additional|further|extra|more|unlisted) (?:paths?|files?|changes?)",
    r"scope|beyond|outside|anything else|not (?:listed|in the)",
)
ASKS_AGAIN = phrase(
    rf"(?:fresh|new|renewed|separate|another|further|its own) {_APPROVAL}",
    rf"{_ASKING} … again|re-?(?:approv|confirm)\w*|stop and ask",
)
