"""Titles a picture by its file name if a person chose that, and otherwise by its text."""

import re
import unicodedata

from vaultgraph.facts import Item

# What cameras, screenshot tools, chat apps and browsers call a picture, and what they add to it.
_GENERIC = re.compile(
    r"""screen[ _-]?(?:shot|cap(?:ture)?|grab|clip(?:ping)?)s?|clean[ ]?shot|snipaste|xnip|shottr
    |bildschirm(?:foto|aufnahme)|capture[ ]d.[ée]cran|captura[ ]de[ ](?:pantalla|tela|ecrã)
    |scherm(?:afbeelding|\xadafbeelding|opname|ata)|istantanea|skärm(?:avbild|bild|klipp)
    |skjermbilde|skærmbillede|näyttökuva|kuvakaappaus|zrzut[ ]ekranu|snímek[ ]obrazovky
    |képernyő(?:fotó|kép)|ekran[ ](?:resmi|görüntüsü|alıntısı)|(?:снимок[ ]экрана|знімок[ ]екрана)
    |ảnh[ ](?:chụp[ ])?màn[ ]hình|tangkapan[ ]layar|لقطة[ ](?:ال)?شاشة|צילום[ ]מסך
    |スクリーンショット|画像|写真|無題|屏幕(?:截图|快照)|螢幕(?:擷取畫面|快照|截圖)|截[屏图圖]
    |企业微信|微信|[图圖照]片|未命名|[上下]午|午[前後]|스크린샷|화면[ ]캡처|이미지|사진|오[전후]
    |whatsapp|kakaotalk|mmexport|fullsizerender|chatgpt|gemini[ _]generated""",
    re.VERBOSE | re.IGNORECASE,
)
_FILLER = re.compile(
    r"""image?[mns]?|img|immagine|bild|afbeelding|obraz|photo|foto|pic(?:ture)?|pasted?|graphic
    |clip(?:board)?|capture|scan(?:ned)?|untitled|unnamed|unknown|unbenannt|download|file|copy
    |kopie|copie|copia|edit(?:ed)?|cropped|final|new|te?mp|output|attachment|media|frame|page
    |fig(?:ure)?|slide|selection|annotation|snip|large|medium|small|orig(?:inal)?|thumb(?:nail)?
    |maxresdefault|scaled|dsc[fn]?|pxl|mvimg|dji|gopr|pano|cimg|hdr|wa|fb|mp|qq|received|signal
    |telegram|chrome|safari|firefox|samsung|android|com|png|jpe?g|webp|heic|at|am|pm|from|of|um
    |vom|von|de|du|del|alle|las?|às|om|kl|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec
    |изображение|фото|скриншот|от""",
    re.VERBOSE | re.IGNORECASE,
)
_HEX = re.compile(r"(?<![a-z])(?=[a-f-]*\d)[0-9a-f][0-9a-f-]{7,}(?![a-z])", re.IGNORECASE)
_ANDROID = re.compile(r"screenshot_\d{4}[\d_-]{8,}.*", re.IGNORECASE)  # ends with the app's name
_TOKEN = re.compile(r"[A-Za-z0-9]{6,}")
_WORD = re.compile(r"[^\W\d_]+")


def picture_title(stem: str, item: Item) -> str:
    return stem if _is_descriptive(stem) or not item.title else item.title


def _is_descriptive(stem: str) -> bool:
    stem = unicodedata.normalize("NFC", stem)
    if _ANDROID.fullmatch(stem):
        return False
    rest = _HEX.sub(" ", _GENERIC.sub(" ", stem))
    if " " not in stem and any(_is_random(token) for token in _TOKEN.findall(rest)):
        return False
    words = (word for word in _WORD.findall(rest) if not _FILLER.fullmatch(word))
    return any(len(word) > 2 or (len(word) == 2 and not word.isascii()) for word in words)


def _is_random(token: str) -> bool:
    """Whether it looks like a base-62 id, which keeps switching between cases and digits."""
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", token)
    worded = sum(len(run) for run in runs if len(run) > 2 and re.search("[aeiouy]", run))
    return len(runs) >= 4 and len(token) / len(runs) < 3.2 and 2 * worded < len(token)
