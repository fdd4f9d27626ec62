// frames.rs on SDL2's window surface, with a square for the ball.
#include <SDL.h>

int main(int count, char **words) {
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window *window = SDL_CreateWindow("frames", 0, 0, atoi(words[1]), atoi(words[2]), 0);
    int flashes = !strcmp(words[3], "flash");
    Uint64 start = 0;
    for (int frames = 1;; frames++) {
        for (SDL_Event event; SDL_PollEvent(&event);) {}
        SDL_Surface *surface = SDL_GetWindowSurface(window);
        if (!surface) return fprintf(stderr, "%s\n", SDL_GetError());
        SDL_FillRect(surface, NULL, flashes ? (frames & 255) << 16 | 0x285a : 0);
        SDL_FillRect(surface, &(SDL_Rect){frames % 800 - 20, 205, 40, 40}, 0xffd700);
        SDL_UpdateWindowSurface(window);
        if (frames == 20) start = SDL_GetPerformanceCounter();
        double took = (double)(SDL_GetPerformanceCounter() - start) / SDL_GetPerformanceFrequency();
        if (frames > 20 && took > atoi(words[4])) return !printf("%.3f\n", took * 1e3 / (frames - 20));
    }
}
