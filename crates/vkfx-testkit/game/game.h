// What the game, its painter and its display share. The display is loaded into the game, and finds these there.

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

// The number of elements of an array.
#define COUNT(array) (sizeof(array) / sizeof *(array))

#define CHECK(call) \
    do { \
        VkResult result = (call); \
        if (result) fprintf(stderr, "game: %s gave %d\n", #call, result), exit(1); \
    } while (0)

enum { IMAGES = 3 };
enum { GENERAL_FAMILY, COMPUTE_FAMILY, TRANSFER_FAMILY, FAMILIES };
enum { TRANSFERS = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT };

// The game's argument NAME=VALUE, as text and as a number.
const char *text_option(const char *name);
int option(const char *name, int otherwise);

// Memory that meets these needs, and has these properties.
VkMemoryAllocateInfo allocation(VkMemoryRequirements needs, VkMemoryPropertyFlags properties);

// What the game asks for.
VkImageUsageFlags swapchain_usage(void);

VkImageView create_view(VkDevice device, VkImage image, VkFormat format);
// Changes an image's layout between all earlier commands and all later ones.
void transition(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to);

// A painter's pages are a swapchain's images, and then a canvas of their size and format that allows transfers.
typedef struct Painter Painter;
enum { CANVAS = IMAGES };
Painter *create_painter(VkDevice device, VkFormat format, VkExtent2D extent, const VkImage images[IMAGES]);
void destroy_painter(Painter *painter);
VkImage canvas(const Painter *painter);
// Draws a page that is ready to present into another, which is then ready to present.
void paint(const Painter *painter, VkCommandBuffer commands, int from, int to);

// Set while the game presents or creates a swapchain. Any other call that the display then gets is a layer's.
extern bool is_in_layers;

// What the display has counted.
extern struct Counts {
    // Dispatches, draws and image copies that layers have submitted during the latest present.
    int passes;
    // Live objects of VkDeviceMemory.
    _Atomic int allocations;
    // Pipelines that were built on the game's own thread, and so held it up.
    int stalls;
    // Presents that named the regions that had changed.
    int partial_presents;
} counts;
