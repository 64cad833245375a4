// The shapes that docs/reference/json-api.md describes. Only the type checker reads this file.

/**
 * @typedef {{id: number, title: string, artist: string, album: string, album_id: number | null,
 *   year: number, number: number, length: number, preview: number, analysed: boolean,
 *   missing: boolean, tempo: number | null, key: string | null, energy: number | null,
 *   sounds: string, liked: boolean}} Track
 * @typedef {{name: string, tracks: Track[]}} Mix
 * @typedef {{id: number, title: string, artist: string, year: number, tracks: number,
 *   cover: number}} Album
 * @typedef {{name: string, tracks: number, cover: number}} Artist
 * @typedef {{tracks: number, analysed: number, waiting: number, analysing: boolean,
 *   problem: string | null, library: string, model: string, playlists: string,
 *   files: string, folder: string | null, variety: number, methods: string[],
 *   record_listens: boolean, listener: string, listeners: string[]}} Status
 * @typedef {{track: Track, match: number, seed: Track | null, reasons: string[]}} Suggestion
 * @typedef {{key: number, track: Track | null, label: string, location: string,
 *   suggested: boolean, cause: string}} Entry
 * @typedef {"saved" | "unsaved" | "outdated" | "changed" | "gone"} FileState
 * @typedef {{id: number, name: string, revision: number, length: number, file: string | null,
 *   file_state: FileState | null, entries: Entry[], dismissed: Entry[]}} Playlist
 * @typedef {{id: number, name: string, revision: number, tracks: number, length: number,
 *   file: string | null}} PlaylistSummary
 * @typedef {PlaylistSummary & {deleted_at: number}} DeletedPlaylist
 * @typedef {{id: string, name: string, folder: string, entries: number,
 *   unmatched: number}} PlaylistFile
 * @typedef {{action: string, keys?: number[]} & Record<string, unknown>} Edit
 * @typedef {{ids: number[], x: number[], y: number[], region: number[],
 *   regions: {label: string, x: number, y: number}[], tempo: (number | null)[],
 *   key: (string | null)[], energy: (number | null)[]}} Layout
 * @typedef {{name: string, kind: "file" | "saved" | "history" | "server" | "server plays", tracks: number,
 *   notes: string[]}} Source
 * @typedef {{leans: boolean, sounds: {word: string, lists: number}[],
 *   aspects: {name: string, share: number, equal: number}[],
 *   signals: {name: string, weight: number, default: number}[], sources: Source[]}} Taste
 * @typedef {{id: number, path: string, problem: string}} Problem
 * @typedef {{enough_data: boolean, note: string,
 *   methods: Record<string, Record<string, {mean: number, margin: number}>>}} Report
 */

/**
 * @template T
 * @typedef {{state: "idle" | "running" | "done" | "failed", result: T | null,
 *   error: string | null}} Job
 */

export {};
