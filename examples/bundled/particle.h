/* Written once: the program includes it, and so does its `source`. */
#ifndef PARTICLE_H
#define PARTICLE_H

#define GRAVITY 9.75F

typedef struct {
  float height, speed;
} particle;

static inline particle fall(particle p, float dt) {
  return (particle){p.height + p.speed * dt, p.speed - GRAVITY * dt};
}

static inline float height_of(particle p) { return p.height; }

#endif
