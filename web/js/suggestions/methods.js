/** @type {Record<string, string>} */
export const METHODS = {
  blend: "Sound, playlists and tags, fitted to your playlists.",
  sound: "Sound alone.",
  dwa: "Shao et al.: ratings spread over a graph of songs, under the learned weights.",
  content: "Plain distance over 80 features of the audio.",
  artist: "Tracks by the same artists.",
  cooccurrence: "Tracks that share your playlists.",
  hybrid: "Shared playlists, plus plain distance.",
  minhash: "Resemblance of min-wise signatures of the audio features.",
  emd: "Logan’s earth mover’s distance between spectra.",
  chance: "A random order, for comparison.",
};
