"""How people type in chat: words that carry no event, and spellings that the model never saw."""

import re

# fmt: off
_NOISE = frozenset({
    "af", "ah", "ahh", "argh", "aw", "aww", "bleh", "brb", "bruh", "btw", "deadass", "eh", "ew",
    "eww", "fml", "fr", "fyi", "gosh", "ha", "haha", "hahah", "hahaha", "hehe", "hey", "highkey",
    "hmm", "huh", "idk", "imho", "imo", "irl", "istg", "jk", "lmao", "lmfao", "lol", "lolol",
    "lowkey", "meh", "nah", "ngl", "nvm", "oh", "omfg", "omg", "oof", "ooh", "oops", "phew", "pls",
    "plz", "rn", "rofl", "smh", "tbf", "tbh", "tho", "ttyl", "ugh", "uh", "um", "welp", "whoa",
    "wow", "wtf", "xd", "yay", "yeah", "yep", "yikes", "yo", "yup",
})

SPELLINGS = {
    "u": "you", "ya": "you", "ur": "your", "urself": "yourself", "r": "are",
    "im": "i'm", "ive": "i've", "youre": "you're", "youve": "you've", "youll": "you'll",
    "hes": "he's", "shes": "she's", "theyre": "they're", "theyve": "they've", "weve": "we've",
    "thats": "that's", "whats": "what's", "theres": "there's", "whos": "who's",
    "cant": "can't", "wont": "won't", "dont": "don't", "doesnt": "doesn't", "didnt": "didn't",
    "isnt": "isn't", "arent": "aren't", "wasnt": "wasn't", "werent": "weren't", "aint": "ain't",
    "hasnt": "hasn't", "havent": "haven't", "hadnt": "hadn't", "couldnt": "couldn't",
    "wouldnt": "wouldn't", "shouldnt": "shouldn't",
    "gonna": "going to", "wanna": "want to", "gotta": "got to", "tryna": "trying to",
    "dunno": "don't know", "abt": "about", "bc": "because", "cuz": "because", "coz": "because",
    "bcs": "because", "b4": "before", "thru": "through", "til": "until", "ppl": "people",
    "tmrw": "tomorrow", "tmr": "tomorrow", "2day": "today", "tonite": "tonight", "nite": "night",
    "bday": "birthday", "msg": "message", "txt": "text", "thx": "thanks", "sry": "sorry",
    "rly": "really", "prob": "probably", "def": "definitely", "luv": "love", "w": "with",
    "wknd": "weekend", "hw": "homework", "appt": "appointment", "smth": "something",
    "bf": "boyfriend", "gf": "girlfriend", "n": "and", "em": "them",
    "prolly": "probably", "obv": "obviously", "obvi": "obviously", "fav": "favorite",
}
# fmt: on

_DRAWN_OUT = re.compile(
    r"[ab]?(?:w?h+[aei]+){2,}h*|l+(?:o+l+)+z?|lmf?ao+|a+[hw]+|o+h+|u+g?h+|[hu]m+|mm+|w+o+w+|ew+"
    r"|y+a+y+|o+m+g+|oo+f|a+r+g+h+|gr{2,}|pf+t*|sh{2,}"
)


def is_noise(word: str) -> bool:
    """Tell whether a lower-case word carries no event: "tbh", "hahahaha"."""
    return word in _NOISE or bool(_DRAWN_OUT.fullmatch(word))
