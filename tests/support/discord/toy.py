"""A bot on real discord.py that does one of everything, for the stand-in's own tests."""

import sys

import discord
from discord import app_commands, ui
from tests.support.discord import launch

launch.aim()
launch.hurry()
client = discord.Client(intents=discord.Intents(guilds=True))
tree = app_commands.CommandTree(client)
client.setup_hook = tree.sync
gm = app_commands.Group(name="gm", description="A group")
tree.add_command(gm)


class Note(ui.Modal, title="Note"):
    field = ui.Label(text="Text", component=ui.TextInput(default="draft"))

    async def on_submit(self, interaction):
        await interaction.response.edit_message(content=self.field.component.value, view=None)


class Panel(ui.View):
    @ui.button(label="Write a note")
    async def write(self, interaction, _):
        await interaction.response.send_modal(Note())

    @ui.select(
        placeholder="Colours",
        options=[discord.SelectOption(label=name, value=name[0]) for name in ("red", "blue")],
        max_values=2,
    )
    async def colours(self, interaction, menu):
        await interaction.response.defer()
        await interaction.edit_original_response(content="+".join(menu.values))


@gm.command()
async def seat(interaction, member: discord.User, number: int):
    await interaction.response.defer(ephemeral=True)
    await interaction.followup.send(f"{member.display_name} {number}", view=Panel())
    await interaction.followup.send("second", ephemeral=True)


@seat.autocomplete("number")
async def numbers(_, typed):
    return [app_commands.Choice(name=f"No. {typed}", value=int(typed))]


@tree.command()
async def where(interaction):
    parent = getattr(interaction.channel, "parent_id", None)
    may = interaction.app_permissions.send_messages
    await interaction.response.send_message(f"{interaction.locale} {parent} {may}")


@tree.command()
async def post(interaction, text: str, nonce: str | None, times: int = 1, dm: bool = False):
    await interaction.response.defer(ephemeral=True)
    here = client.get_partial_messageable(interaction.channel_id)
    channel = await client.create_dm(interaction.user) if dm else here
    try:
        for _ in range(times):
            await channel.send(text, nonce=nonce, allowed_mentions=discord.AllowedMentions.none())
    except discord.HTTPException as error:
        await interaction.followup.send(f"{error.status} {error.code}")
    else:
        await interaction.followup.send("sent")


@tree.command()
async def history(interaction, after: str):
    found = interaction.channel.history(after=discord.Object(after), limit=None, oldest_first=True)
    contents = [message.content async for message in found]
    await interaction.response.send_message(f"read {' '.join(contents)}", ephemeral=True)


client.run(sys.argv[1])
