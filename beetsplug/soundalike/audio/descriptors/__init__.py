"""What is measured for each track.

To add a descriptor, write a module that defines a `DESCRIPTOR`, and list it here. `analyze` then
measures it for every track, and no other again. Storage, exports and the cluster carry it.
"""

from . import logan, musicnn, pulse, shao, texture

SHAO, TEXTURE, LOGAN = shao.DESCRIPTOR, texture.DESCRIPTOR, logan.DESCRIPTOR
MUSICNN, PULSE = musicnn.DESCRIPTOR, pulse.DESCRIPTOR

DESCRIPTORS = [SHAO, TEXTURE, LOGAN, MUSICNN, PULSE]
