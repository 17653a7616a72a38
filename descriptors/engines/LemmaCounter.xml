<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.lexicon.lemma_counter.LemmaCounter</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>LemmaCounter</name>
    <description>Counts the words of a view by form and lemma.

Most engines need nothing else from a reading text, and the counts are far smaller than its tokens.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.lexicon"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs/>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.LemmaCounts</type>
        </outputs>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
  <externalResourceDependencies>
    <externalResourceDependency>
      <key>spacy</key>
      <description>The directory of a spaCy model, or the name of an installed one. The default is the medium model of the language, such as de_core_news_md or en_core_web_md; for Turkish, it is a dictionary with rules.</description>
      <optional>true</optional>
    </externalResourceDependency>
  </externalResourceDependencies>
</analysisEngineDescription>
