// Copies between a window's images and a canvas by drawing, for a game whose swapchain has no transfer usage.

#include "game.h"

static const uint32_t VERTEX_SHADER[] = {
#include "copy.vert.inc"
};
static const uint32_t FRAGMENT_SHADER[] = {
#include "copy.frag.inc"
};

struct Painter {
    VkDevice device;
    VkExtent2D extent;
    VkRenderPass pass;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    VkDescriptorPool pool;
    VkDeviceMemory canvas_memory;
    struct { VkImage image; VkImageView view; VkFramebuffer framebuffer; VkDescriptorSet set; } pages[CANVAS + 1];
};

static void create_pass(Painter *p, VkFormat format) {
    VkAttachmentDescription attachment = {0, format, 1, VK_ATTACHMENT_LOAD_OP_DONT_CARE, VK_ATTACHMENT_STORE_OP_STORE,
                                          .initialLayout = VK_IMAGE_LAYOUT_GENERAL, .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                    .pColorAttachments = &(VkAttachmentReference){0, VK_IMAGE_LAYOUT_GENERAL}};
    VkRenderPassCreateInfo info = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, NULL, 0, 1, &attachment, 1, &subpass};
    CHECK(vkCreateRenderPass(p->device, &info, NULL, &p->pass));
}

static void create_descriptors(Painter *p) {
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1, VK_SHADER_STAGE_FRAGMENT_BIT};
    VkDescriptorSetLayoutCreateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0, 1, &binding};
    CHECK(vkCreateDescriptorSetLayout(p->device, &set, NULL, &p->set_layout));
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1, &p->set_layout};
    CHECK(vkCreatePipelineLayout(p->device, &layout, NULL, &p->layout));
    VkDescriptorPoolSize size = {binding.descriptorType, COUNT(p->pages)};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, COUNT(p->pages), 1, &size};
    CHECK(vkCreateDescriptorPool(p->device, &pool, NULL, &p->pool));
}

static VkPipelineShaderStageCreateInfo stage(Painter *p, VkShaderStageFlagBits kind, const uint32_t *code, size_t bytes) {
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, bytes, code};
    VkShaderModule module;
    CHECK(vkCreateShaderModule(p->device, &info, NULL, &module));
    return (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, NULL, 0, kind, module, "main"};
}

static void create_pipeline(Painter *p) {
    VkPipelineShaderStageCreateInfo stages[] = {
        stage(p, VK_SHADER_STAGE_VERTEX_BIT, VERTEX_SHADER, sizeof VERTEX_SHADER),
        stage(p, VK_SHADER_STAGE_FRAGMENT_BIT, FRAGMENT_SHADER, sizeof FRAGMENT_SHADER),
    };
    VkPipelineVertexInputStateCreateInfo input = {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                       .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkViewport whole = {0, 0, p->extent.width, p->extent.height, 0, 1};
    VkPipelineViewportStateCreateInfo viewport = {VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0,
                                                  1, &whole, 1, &(VkRect2D){.extent = p->extent}};
    VkPipelineRasterizationStateCreateInfo raster = {VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = 1};
    VkPipelineColorBlendAttachmentState all_channels = {.colorWriteMask = 0xf};
    VkPipelineColorBlendStateCreateInfo blend = {VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .attachmentCount = 1, .pAttachments = &all_channels};
    VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, NULL, 0, COUNT(stages), stages,
                                         &input, &assembly, NULL, &viewport, &raster, &samples, NULL, &blend,
                                         .layout = p->layout, .renderPass = p->pass};
    CHECK(vkCreateGraphicsPipelines(p->device, NULL, 1, &info, NULL, &p->pipeline));
    for (size_t i = 0; i < COUNT(stages); i++) vkDestroyShaderModule(p->device, stages[i].module, NULL);
}

static VkImage create_canvas(Painter *p, VkFormat format) {
    VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, NULL, 0, VK_IMAGE_TYPE_2D, format,
                              {p->extent.width, p->extent.height, 1}, 1, 1, 1,
                              .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT | TRANSFERS};
    VkImage image;
    CHECK(vkCreateImage(p->device, &info, NULL, &image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(p->device, image, &needs);
    VkMemoryAllocateInfo memory = allocation(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    CHECK(vkAllocateMemory(p->device, &memory, NULL, &p->canvas_memory));
    CHECK(vkBindImageMemory(p->device, image, p->canvas_memory, 0));
    return image;
}

static void add_page(Painter *p, int page, VkImage image, VkFormat format) {
    VkImageView view = create_view(p->device, image, format);
    p->pages[page].image = image;
    p->pages[page].view = view;
    VkFramebufferCreateInfo framebuffer = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, NULL, 0, p->pass, 1, &view,
                                           p->extent.width, p->extent.height, 1};
    CHECK(vkCreateFramebuffer(p->device, &framebuffer, NULL, &p->pages[page].framebuffer));
    VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, p->pool, 1, &p->set_layout};
    CHECK(vkAllocateDescriptorSets(p->device, &set, &p->pages[page].set));
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, p->pages[page].set, 0, 0, 1,
                                  VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, &(VkDescriptorImageInfo){NULL, view, VK_IMAGE_LAYOUT_GENERAL}};
    vkUpdateDescriptorSets(p->device, 1, &write, 0, NULL);
}

Painter *create_painter(VkDevice device, VkFormat format, VkExtent2D extent, const VkImage images[IMAGES]) {
    Painter *p = calloc(1, sizeof *p);
    *p = (Painter){device, extent};
    create_pass(p, format);
    create_descriptors(p);
    create_pipeline(p);
    for (int page = 0; page < IMAGES; page++) add_page(p, page, images[page], format);
    add_page(p, CANVAS, create_canvas(p, format), format);
    return p;
}

void destroy_painter(Painter *p) {
    for (size_t page = 0; page < COUNT(p->pages); page++) {
        vkDestroyFramebuffer(p->device, p->pages[page].framebuffer, NULL);
        vkDestroyImageView(p->device, p->pages[page].view, NULL);
    }
    vkDestroyImage(p->device, canvas(p), NULL);
    vkFreeMemory(p->device, p->canvas_memory, NULL);
    vkDestroyDescriptorPool(p->device, p->pool, NULL);
    vkDestroyPipeline(p->device, p->pipeline, NULL);
    vkDestroyPipelineLayout(p->device, p->layout, NULL);
    vkDestroyDescriptorSetLayout(p->device, p->set_layout, NULL);
    vkDestroyRenderPass(p->device, p->pass, NULL);
    free(p);
}

VkImage canvas(const Painter *p) { return p->pages[CANVAS].image; }

void paint(const Painter *p, VkCommandBuffer commands, int from, int to) {
    transition(commands, p->pages[from].image, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, VK_IMAGE_LAYOUT_GENERAL);
    transition(commands, p->pages[to].image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, NULL, p->pass, p->pages[to].framebuffer,
                                   {.extent = p->extent}};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, p->pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, p->layout, 0, 1, &p->pages[from].set, 0, NULL);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRenderPass(commands);
    transition(commands, p->pages[to].image, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}
