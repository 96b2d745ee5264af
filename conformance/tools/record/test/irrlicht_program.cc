// A scene for the Irrlicht engine, which makes and draws the volumes. With an argument, its window
// is multisampled.
#include <irrlicht/irrlicht.h>

int main(int argc, char** /*argv*/) {
  using irr::core::vector3df;
  irr::SIrrlichtCreationParameters wanted;
  wanted.DriverType = irr::video::EDT_OPENGL;
  wanted.WindowSize = {320, 240};
  wanted.Bits = wanted.ZBufferBits = 24;
  wanted.Stencilbuffer = true;
  wanted.AntiAlias = argc > 1 ? 4 : 0;
  irr::IrrlichtDevice* device = irr::createDeviceEx(wanted);
  if (device == nullptr) return 1;

  irr::scene::ISceneManager& scene = *device->getSceneManager();
  scene.addCubeSceneNode(1, nullptr, -1, {0, -1, 0}, {}, {40, 1, 40});
  scene.addCubeSceneNode(4, nullptr, -1, {-4, 7, 0}, {20, 30, 0})->addShadowVolumeSceneNode();
  scene.addSphereSceneNode(2, 8, nullptr, -1, {5, 7, 1})->addShadowVolumeSceneNode();
  scene.addLightSceneNode(nullptr, {1, 17, 3});
  scene.addCameraSceneNode(nullptr, vector3df(2, 14, -19), vector3df(0, 1, 0));
  for (int frame = 0; frame < 3 && device->run(); ++frame) {
    device->getVideoDriver()->beginScene();
    scene.drawAll();
    device->getVideoDriver()->endScene();
  }
  device->drop();
}
