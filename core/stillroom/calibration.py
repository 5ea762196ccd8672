"""Measuring an unknown embedder's score range, and which scripts it can read."""

from collections.abc import Callable, Sequence

import numpy as np

from stillroom.records import Vectors

PARAPHRASES = {
    "latin": [
        ("The doctor told him to rest for a week.", "His physician advised seven days off."),
        ("Our car would not start this morning.", "The engine was dead when we tried to drive to work."),
        ("She adopted a kitten.", "A young cat has come to live with her."),
        ("The server ran out of disk space.", "Storage on the machine is full."),
        ("Heavy rain flooded the road.", "The street was under water after the storm."),
        ("The rent goes up in spring.", "The flat will cost more from March."),
    ],
    "han": [
        ("医生让他休息一周。", "大夫建议病人静养七天。"),
        ("我们的汽车今早发动不了。", "上班前引擎打不着火。"),
        ("她领养了一只小猫。", "家里新添了宠物咪咪。"),
        ("服务器的磁盘满了。", "主机存储空间不足。"),
        ("暴雨淹没了道路。", "洪水把街面都泡了。"),
        ("房租春天要涨。", "三月起公寓会更贵。"),
    ],
    "other": [
        ("Врач велел ему отдыхать неделю.", "Доктор прописал семь дней покоя."),
        ("Наша машина утром не завелась.", "Двигатель автомобиля отказал."),
        ("Она взяла котёнка.", "У неё появилась маленькая кошка."),
        ("На сервере кончилось место.", "Диск компьютера заполнен."),
        ("Ливень затопил дорогу.", "После грозы улица под водой."),
        ("Весной вырастет аренда.", "С марта квартира станет дороже."),
    ],
}
_READABLE = 0.25
"""How much of the way from unrelated to identical a model must put paraphrases, in a script that it reads."""


def measure(embed: Callable[[Sequence[str]], Vectors]) -> tuple[float, tuple[str, ...]]:
    """Return the similarity of unrelated English sentences, and the scripts whose paraphrases stand out."""
    vectors = embed([text for pairs in PARAPHRASES.values() for pair in pairs for text in pair])
    unrelated, scripts = {}, []
    for script, block in zip(PARAPHRASES, np.split(vectors, len(PARAPHRASES)), strict=True):
        similarity = block[0::2] @ block[1::2].T
        unrelated[script] = min(float(similarity[~np.eye(len(similarity), dtype=bool)].mean()), 0.99)
        gap = (similarity.diagonal().mean() - unrelated[script]) / (1 - unrelated[script])
        if script == "latin" or gap >= _READABLE:
            scripts.append(script)
    return round(unrelated["latin"], 3), tuple(scripts)
