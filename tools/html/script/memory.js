// Where each block lies in a tile's memory, between its guards.

const GAP_SHOWN_BYTES = 1024;

function unpackBlock([name, role, address, size, before, after, isHitBefore, isHitAfter]) {
    return { name, role, address, size, before, after, isHitBefore, isHitAfter };
}

function blockBoxes(block, previous) {
    const gap = previous
        ? block.address - block.before - (previous.address + previous.size + previous.after) : 0;
    const guard = (size, isHit) => size && el(`div.guard.${isHit ? "bad" : ""}`,
        { title: `${counted(size, "guard byte")} of ${block.name}` }, isHit && "!");
    return [
        gap >= GAP_SHOWN_BYTES && el("div.free", {}, "⋯", el("br", {}), `${number(gap)} B`),
        guard(block.before, block.isHitBefore),
        el(`div.${block.role}`, { style: `flex-grow: ${block.size}` },
            el("b", {}, block.name), ` ${block.role}`, el("br", {}),
            `${number(block.size)} B at ${hex(block.address)}`),
        guard(block.after, block.isHitAfter),
    ];
}

function tileMap(tile, capacity) {
    const blocks = tile.blocks.map(unpackBlock).sort((a, b) => a.address - b.address);
    const nMore = tile.n_blocks - blocks.length;
    return [
        el("h4", {}, `tile ${tile.tile}`, gauge(tile.used / capacity),
            el("small", {}, `${number(tile.used)} of ${number(capacity)} bytes`,
                nMore && `; ${counted(nMore, "more block")} not drawn`)),
        el("div.memory", {}, blocks.map((block, i) => blockBoxes(block, blocks[i - 1]))),
    ];
}

function memoryMap({ tiles, n_tiles: nTiles, capacity, fullest }) {
    return [
        tiles.map((tile) => tileMap(tile, capacity)),
        nTiles > tiles.length && quiet(`${tiles.length} of ${counted(nTiles, "tile")} are drawn. `,
            `The fullest holds ${counted(fullest, "byte")}.`),
    ];
}
