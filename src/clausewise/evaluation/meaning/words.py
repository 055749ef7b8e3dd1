"""What the count of meaning errors knows of each language. No translation system reads it."""

import re
from typing import NamedTuple


class Words(NamedTuple):
    """A language's words, in lower case and parted by spaces."""

    negations: str  # each is a regular expression for a whole word
    numbers: str = ""  # from one upwards, with `/` between the forms of one number
    idioms: str = ""  # a regular expression for phrases whose negation denies nothing


LANGUAGES = {
    "de": Words(
        r"nicht nichts kein\w* nie niemals niemand\w* nirgend\w* weder ohne",
        "eins/ein/eine/einem/einen/einer zwei/beide/beiden drei vier fünf sechs sieben acht neun "
        "zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn zwanzig",
    ),
    "en": Words(
        r"not no(?!\.?\s*\d) never nothing nobody none nowhere neither nor cannot without "
        r"\w*n['’]t",
        "one/first two/second/both three/third four/fourth five/fifth six/sixth seven/seventh "
        "eight/eighth nine/ninth ten/tenth eleven twelve thirteen fourteen fifteen sixteen "
        "seventeen eighteen nineteen twenty",
        r"not only|no doubt|without (?:a doubt|doubt|delay|saying)|no\.$",
    ),
    "es": Words(
        r"no ni nunca jamás nada nadie ningún ningun[oa]s? tampoco sin",
        "uno/un/una dos tres cuatro cinco seis siete ocho nueve diez once doce",
    ),
    "fi": Words(
        r"(?:ei|en|et|emme|ette|eivät)(?:k[äö]|kä\w+|hän|pä)? "
        r"(?:ett|ell|joll|miks)e(?:i|n|t|mme|tte|ivät) älä älkää älköön ilman",
        "yksi kaksi kolme neljä viisi kuusi seitsemän kahdeksan yhdeksän kymmenen",
    ),
    "fr": Words(
        r"ne n['’]\w+ pas non jamais rien aucune?s? ni sans",
        "un/une deux trois quatre cinq six sept huit neuf dix onze douze",
    ),
    "it": Words(
        r"non no mai niente nulla nessun\w* né senza",
        "uno/un/una due tre quattro cinque sei sette otto nove dieci undici dodici",
    ),
    "nl": Words(
        r"niet geen nooit niets niemand nergens noch zonder",
        "een/één twee drie vier vijf zes zeven acht negen tien elf twaalf",
    ),
    "pt": Words(
        r"não nunca jamais nada ninguém nenhum\w* nem sem",
        "um/uma dois/duas três quatro cinco seis sete oito nove dez onze doze",
    ),
    "sv": Words(
        r"inte ej icke ingen inget inga ingenting aldrig varken utan",
        "en/ett två tre fyra fem sex sju åtta nio tio elva tolv",
    ),
    "tr": Words(
        # Most negation is a suffix, which only the next suffix tells from that of verbal nouns.
        r"değil\w* yok\w* hiç\w* asla hayır \w\w+m[ıiuü]yor\w* "
        r"\w\w+m[ae](?:d[ıi]|y[ae]c[ae]|z|m[ıi]ş|[yd][ae]n|[sy][ıi]n\b|m[ae]|y[ae]bil)\w*",
        "bir iki üç dört beş altı yedi sekiz dokuz on",
    ),
}


def negation_pattern(language: str | None) -> re.Pattern[str] | None:
    """What finds a negation in lower-case text, if the language is known."""
    words = _words_of(language)
    return re.compile(rf"\b(?:{'|'.join(words.negations.split())})\b") if words else None


def without_idioms(text: str, language: str | None) -> str:
    words = _words_of(language)
    return re.sub(words.idioms, "", text.lower()) if words else text


def number_words(language: str | None) -> dict[str, str]:
    """The digits of each small number that the language writes as a word."""
    numbers = words.numbers.split() if (words := _words_of(language)) else []
    return {form: str(n) for n, forms in enumerate(numbers, 1) for form in forms.split("/")}


def _words_of(language: str | None) -> Words | None:
    return LANGUAGES.get(re.split("[-_]", language or "")[0].lower())
