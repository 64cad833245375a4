"""The words that mean something in titles and genres, in the languages of common tags."""

import re

from .spelling import plain

FIRST_UNSPACED_LETTER = "\u0e00"  # Thai. Korean, Japanese and Chinese come after it.


class Words:
    """Words and phrases, given with commas between them, to look for in `plain` text."""

    def __init__(self, listed: str) -> None:
        words = [plain(word) for word in listed.split(",")]
        # Scripts without spaces have no word boundaries to ask for.
        self._marks = [word if word >= FIRST_UNSPACED_LETTER else f" {word} " for word in words]
        self.words = frozenset(words)

    def occur_in(self, text: str) -> bool:
        return any(map(f" {text} ".__contains__, self._marks))


# Notes that mark another performance of a song.
PERFORMANCE = Words(
    """live, en vivo, ao vivo, dal vivo, en directo, en direct, en public, en concert, in concert,
    na żywo, canlı, unplugged, acoustic, acústico, acústica, acoustique, acustico, akustik,
    akustisch, akustikversion, liveversion, instrumental, instrumentale, strumentale, inst, instr,
    karaoke, off vocal, backing track, a cappella, acapella, a capella, remix, remixed, rmx,
    rework, dub, vip, demo, démo, maqueta, outtake, alternate, alt, session, sessions,
    rehearsal, rerecord, re-record, rerecorded, re-recorded, rerecording, re-recording,
    sped up, speed up, slowed, nightcore, stripped, orchestral,
    ремикс, концерт, концертная, вживую, лайв, акустика,
    акустическая, инструментал, минус, демо, караоке, ライブ, ライヴ, リミックス, カラオケ,
    インスト, オフボーカル, アコースティック, 现场, 現場, 伴奏, 演唱会, 演唱會, 纯音乐, 純音樂,
    混音, 라이브, 리믹스, 반주, 어쿠스틱"""  # noqa: RUF001
)
# Notes that mark another release of one performance.
RELEASE = Words(
    """remaster, remastered, remastering, remasterizado, remasterizada, remasterisé, remasterisée,
    rimasterizzato, version, ver, versión, versão, versione, versie, wersja, fassung, edit, mix,
    mixed, mono, stereo, single, bonus, deluxe, edition, extended, radio, explicit, clean, tv size,
    feat, ft, featuring, prod, версия, ремастер, микс, бонус, バージョン, ヴァージョン,
    リマスター, ミックス, 版, 버전, 리마스터"""
)
# With any word that is not neutral, these mark another performance too, as in "Club Mix".
QUALIFIED = Words("version, ver, versión, versão, versione, versie, wersja, fassung, mix, версия")
NEUTRAL = Words(
    """album, álbum, lp, ep, cd, original, main, studio, digital, digitally, master, anniversary,
    track, soundtrack, full, length, dirty, edited, new, the, del, de, do, альбомная"""
)
# Titles made of these words, or of one of these phrases, are given to many unrelated pieces.
COMMON = Words(
    """track, audio, audiotrack, title, untitled, unknown, hidden, bonus, disc, cd, chapter,
    piste, pista, titel, titre, traccia, faixa, spår, spor, raita, ścieżka, utwór, stopa, nummer,
    parça, kapitel, chapitre, capítulo, sans titre, sin título, sem título, senza titolo,
    ohne Titel, трек, дорожка, без названия, глава, トラック, 無題, 曲目, 音轨, 音軌, 트랙,
    intro, introduction, outro, interlude, interludio, intermission, skit, prologue, epilogue,
    reprise, theme, main, opening, ending, closing, credits, titles, end credits, end titles,
    menu, part, pt, no, nr, movement, instrumental, improvisation, medley,
    prelude, preludio, präludium, fugue, fuga, fuge, overture, ouverture, finale, coda, aria, air,
    recitative, recitativo, rezitativ, chorus, choral, chorale, variation, scherzo, minuet, menuet,
    minuetto, menuetto, menuett, trio, rondo, rondeau, allemande, courante, sarabande, gigue,
    gavotte, bourrée, pavane, chaconne, passacaglia, siciliana, toccata, fantasia, fantaisie,
    sinfonia, sonata, sonatina, nocturne, notturno, nocturno, étude, waltz, valse, walzer, mazurka,
    polonaise, polka, march, ballade, impromptu, intermezzo, romance, romanze, berceuse, barcarolle,
    serenade, elegy, élégie, capriccio, caprice, bagatelle, cadenza,
    kyrie, christe, eleison, credo, sanctus, benedictus, agnus, dei, introit, introitus, requiem,
    offertorium, lacrimosa, dies, irae, magnificat, nunc, dimittis, amen, alleluia,
    allegro, allegretto, andante, andantino, adagio, adagietto, largo, larghetto, lento, grave,
    moderato, presto, prestissimo, vivace, assai, molto, poco, un, ma, non, troppo, con, brio,
    moto, e, and, cantabile, maestoso, sostenuto, espressivo"""
)
NUMBER = re.compile(r"\d+|x{0,3}(ix|iv|v?i{0,3})")
# Genres, and MusicBrainz's types of release.
SPEECH = Words(
    """audiobook, audiobooks, audio book, audio books, spoken, spokenword, speech, podcast,
    podcasts, interview, audio drama, audio theatre, radio drama, radio play, hörbuch, hörspiel,
    livre audio, audiolibro, audiolivro, luisterboek, ljudbok, lydbok, lydbog, äänikirja,
    аудиокнига, オーディオブック, 朗読, 有声书, 有聲書, 오디오북"""
)
