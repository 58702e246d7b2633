// Node can't import these folders by name, so the server names their files, which have no types beside them.
declare module "boardgame.io/dist/cjs/core.js" {
  export const INVALID_MOVE: typeof import("boardgame.io/dist/types/packages/core.js").INVALID_MOVE;
}
declare module "boardgame.io/dist/cjs/server.js" {
  export const Server: typeof import("boardgame.io/dist/types/packages/server.js").Server;
  export const FlatFile: typeof import("boardgame.io/dist/types/packages/server.js").FlatFile;
}
